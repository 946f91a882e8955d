"""Copies the day's orders from the shop's export to the warehouse's landing folder."""

import etlantic as etl


class Order(etl.Data):
    id: int
    customer: str
    total: float


class Stage(etl.Transformation):
    orders: etl.Input[Order]
    result: etl.Output[Order]


@Stage.portable
def stage(orders):
    return orders


class OrdersPipeline(etl.Pipeline):
    orders = etl.Extract[Order](asset="orders")
    staged = Stage.step(orders=orders)
    landed = etl.Load[Order](input=staged.result, asset="landed_orders")
