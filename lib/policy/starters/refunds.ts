import type { Starter } from "./starter";

export const refunds: Starter = {
  id: "refunds",
  title: "Refunds",
  description: "Small refunds go through, larger ones need a reviewer, and the largest need two from finance.",
  catalog: `agent: payments
capabilities:
  - { name: get_order, description: Look an order up., required_args: [order_id] }
  - name: refund
    description: Pay a customer back.
    required_args: [order_id, amount, currency]
    schema:
      type: object
      additionalProperties: false
      properties:
        order_id: { type: string }
        amount: { type: number, exclusiveMinimum: 0 }
        currency: { enum: [EUR, GBP, USD] }
        note: { type: string, maxLength: 500 }
`,
  policy: `rules:
  - id: reads
    match: { capability: "payments.get_*" }
    effect: allow

  - id: refund-small
    match:
      capability: payments.refund
      args:
        amount: [{ op: gt, value: 0 }, { op: lte, value: 50 }]
    effect: allow

  - id: refund-medium
    match:
      capability: payments.refund
      args:
        amount: { op: lte, value: 500 }
    effect: require_approval
    reason: Refunds over 50 need a reviewer.

  # Above 10000 no rule matches, so the refund is blocked.
  - id: refund-large
    match:
      capability: payments.refund
      args:
        amount: { op: lte, value: 10000 }
    effect: require_approval
    approval: { quorum: 2, groups: [finance], ttl: 3600 }
    reason: Refunds over 500 need two people from finance.
    reason_code: refund_over_limit

tests:
  - { capability: payments.refund, args: { order_id: A1, amount: 50, currency: EUR }, expect: allow }
  - { capability: payments.refund, args: { order_id: A1, amount: 50.01, currency: EUR }, expect: require_approval }
  - { capability: payments.refund, args: { order_id: A1, amount: 501, currency: EUR }, expect: require_approval, rule: refund-large }
  - { capability: payments.refund, args: { order_id: A1, amount: 10001, currency: EUR }, expect: block }
`,
};
