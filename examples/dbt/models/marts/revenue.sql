select ordered_on, sum(amount) as revenue
from {{ ref('orders') }}
where ordered_on >= current_date - {{ var('lookback_days') }}
group by ordered_on
