connections:
  warehouse: {dataset: sales}
tables:
  customers: {connection: warehouse}
  orders: {connection: warehouse}
  order_statistics: {connection: warehouse}
