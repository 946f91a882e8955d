SELECT customer, SUM(total) AS revenue
FROM {{ src('orders') }}
WHERE total >= {{ min_order_total }}
GROUP BY customer
