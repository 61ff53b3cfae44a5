agent: payments
capabilities:
  - { name: get_order, required_args: [order], description: Read an order. }
  - { name: refund, required_args: [order, amount], description: Send money back to a customer. }
