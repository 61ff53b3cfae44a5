import type { Starter } from "./starter";

export const filesystem: Starter = {
  id: "mcp-filesystem",
  title: "An MCP filesystem",
  description: "Reads inside one folder are free, changes there need a reviewer, and all else is blocked.",
  catalog: `agent: files
capabilities:
  - { name: list_directory, required_args: [path] }
  - { name: read_text_file, required_args: [path] }
  - { name: read_multiple_files, required_args: [paths] }
  - { name: write_file, required_args: [path, content] }
  - { name: edit_file, required_args: [path, edits] }
  - { name: move_file, required_args: [source, destination] }
`,
  policy: `# Replace /srv/shared with your folder.
x-inside: &inside { op: path_under, value: [/srv/shared] }

rules:
  - id: list
    match: { capability: files.list_directory, args: { path: *inside } }
    effect: allow

  - id: read
    match: { capability: files.read_text_file, args: { path: *inside } }
    effect: allow

  - id: read-several
    match:
      capability: files.read_multiple_files
      args:
        paths: { <<: *inside, each: all }
    effect: allow

  - id: write
    match: { capability: files.write_file, args: { path: *inside } }
    effect: require_approval
    reason: This replaces a shared file.

  - id: edit
    match: { capability: files.edit_file, args: { path: *inside } }
    effect: require_approval
    reason: This changes a shared file.

  - id: move
    match: { capability: files.move_file, args: { source: *inside, destination: *inside } }
    effect: require_approval
    reason: This moves a shared file.

tests:
  - { capability: files.read_text_file, args: { path: /srv/shared/notes.md }, expect: allow }
  - { capability: files.read_text_file, args: { path: /srv/shared/../private/a }, expect: block }
  - { capability: files.read_multiple_files, args: { paths: [/srv/shared/a, /srv/private/a] }, expect: block }
  - { capability: files.write_file, args: { path: /srv/shared/a, content: text }, expect: require_approval }
  - { capability: files.move_file, args: { source: /srv/shared/a, destination: /tmp/a }, expect: block }
`,
};
