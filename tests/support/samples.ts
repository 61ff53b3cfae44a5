export const PASSWORD = "a long test password";

export const CATALOG = `
agent: fw
capabilities:
  - name: list
  - name: reload
  - name: ban
    required_args: [ip]
  - name: ban_briefly
    required_args: [ip]
  - name: open_port
    required_args: [port]
  - name: wipe
  - name: unruled
`;

export const POLICY = `
rules:
  - { id: reads, match: { capability: fw.list }, effect: allow, reason: Reading is harmless. }
  - { id: reloads, match: { capability: fw.reload }, effect: warn, reason: Reloading drops connections. }
  - { id: bans, match: { capability: fw.ban }, effect: require_approval, reason: A ban can lock people out. }
  - { id: brief, match: { capability: fw.ban_briefly }, effect: require_approval, approval: { ttl: 1, use_within: 1 } }
  - { id: ports, match: { capability: fw.open_port }, effect: require_approval, approval: { quorum: 2, groups: [network] } }
  - { id: never, match: { capability: fw.wipe }, effect: block, reason: Never wipe., reason_code: destructive }
`;
