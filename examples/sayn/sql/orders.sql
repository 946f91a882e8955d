SELECT 1 AS order_id, 'ada' AS customer, 42.50 AS total
UNION ALL
SELECT 2, 'ada', 4.00
UNION ALL
SELECT 3, 'grace', 19.99
