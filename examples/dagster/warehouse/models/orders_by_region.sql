select region, count(*) as orders
from {{ source('landing', 'orders') }}
group by region
