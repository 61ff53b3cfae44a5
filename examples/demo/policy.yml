# The first rule that matches decides. What no rule matches is blocked.
rules:
  - id: never-reset
    match: { capability: firewall.factory_reset }
    effect: block
    reason: No agent may erase the firewall's configuration.

  - id: reads
    match: { capability: "*.get_*" }
    effect: allow
    reason: Reading changes nothing.

  - id: list-rules
    match: { capability: firewall.list_rules }
    effect: allow

  - id: reload
    match: { capability: firewall.reload }
    effect: warn
    reason: Reloading drops open connections.

  - id: protect-own-network
    match:
      capability: firewall.ban_ip
      args: { ip: { op: cidr_overlaps, value: [10.0.0.0/8] } }
    effect: block
    reason: Our own network must stay reachable.

  - id: bans
    match: { capability: firewall.ban_ip }
    effect: require_approval
    reason: A ban can lock out a customer.

  - id: ports
    match: { capability: firewall.open_port }
    effect: require_approval
    reason: Opening a port needs two people from the network team.
    approval: { quorum: 2, groups: [network], ttl: 900 }

  - id: small-refunds
    match:
      capability: payments.refund
      args: { amount: { op: lte, value: 100 } }
    effect: allow

  - id: large-refunds
    match: { capability: payments.refund }
    effect: require_approval
    reason: Refunds over 100 need a second look.
