tasks:
  orders:
    type: sql
    file_name: orders.sql
    materialisation: table
    destination: orders
