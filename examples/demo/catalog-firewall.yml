agent: firewall
capabilities:
  - { name: list_rules, description: List the filter rules. }
  - { name: get_alerts, description: Read recent intrusion alerts. }
  - { name: reload, description: Apply the saved configuration. }
  - { name: ban_ip, required_args: [ip], description: Drop all traffic from an address. }
  - { name: open_port, required_args: [port], description: Accept traffic on a port. }
  - { name: factory_reset, description: Erase the configuration. }
