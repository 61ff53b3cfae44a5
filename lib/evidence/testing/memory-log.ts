import { DEFAULT_REQUIREMENT, type Requirement } from "@/lib/approval/requirement";
import { canonicalJson, digestOfBytes } from "@/lib/json/canonical";
import type { BundleSource } from "../bundle/source";
import { type BundleContents, bundlePieces } from "../bundle/write";
import { signCheckpoint } from "../checkpoint";
import type { Entry, EntryOf } from "../entries";
import { formatVerifierKey, type Signer } from "../note";
import { assembleProof, planInclusion } from "../proof";
import { type Rotation, signRotation } from "../rotation";
import { entryOf } from "../snapshot";
import { completionPosition, EMPTY_TREE, extendTree, leafHash, rootOf } from "../tree";
import { testSigner } from "./signer";

type Files = Map<string, Uint8Array>;

const policyDocument = (version: number | string) => `{"rules":[],"version":${version}}`;

/** A log that writes whatever it is told to, as a dishonest key holder could. */
export class MemoryLog {
  entries: Entry[] = [];
  signer = testSigner("first");
  rotations: Rotation[] = [];
  texts = new Map<number, string>();
  policyVersion = 0;
  now = Date.parse("2027-01-01T00:00:00.000Z");

  constructor() {
    this.add("log_created", { verifier_key: formatVerifierKey(this.signer.key) });
  }

  add(type: Entry["type"], fields: object, actor = "operator") {
    const entry = { v: 1, type, actor, at: new Date((this.now += 1000)).toISOString(), ...fields } as Entry;
    this.entries.push(entry);
    return entry;
  }

  get policy() {
    return { policy_version: this.policyVersion, policy_digest: digestOfBytes(policyDocument(this.policyVersion)) };
  }

  publish() {
    const version = ++this.policyVersion;
    const { policy_digest } = this.policy;
    return this.add("policy_published", { version, policy_digest, source_digest: policy_digest, rule_count: 0 });
  }

  reviewer(name: string, groups: string[] = []) {
    return this.add("user_added", { email: `${name}@example.com`, roles: ["reviewer"], groups });
  }

  rotate(next: Signer) {
    this.rotations.push(signRotation(this.signer, next));
    this.signer = next;
    return this.add("signing_key_rotated", this.rotations.at(-1)!);
  }

  /** With a requirement, the decision opens an approval. */
  decide(demands?: Partial<Requirement>) {
    const index = this.entries.length;
    const requirement = { ...DEFAULT_REQUIREMENT, ...demands };
    const expires_at = new Date(this.now + 1000 + requirement.ttl * 1000).toISOString();
    this.texts.set(index, canonicalJson({ args: { note: `é ${index}` }, capability: "files.read" }));
    const record = {
      schema_version: "1.0.0",
      policy_decision_event_id: `evt_${index}`,
      correlation: { correlation_id: `corr_${index}`, execution_id: `exec_${index}` },
      decision_id: `dec_${index}`,
      policy_id: "main",
      policy_version: String(this.policyVersion),
      policy_digest: this.policy.policy_digest,
      inputs_digest: digestOfBytes(this.texts.get(index)!),
      decision: demands ? "require_approval" : "allow",
      evaluated_at: new Date(this.now).toISOString(),
      matched_rule_ids: ["rule"],
      reason_codes: ["rule_matched"],
    };
    const approval = demands && { approval: { id: `apr_${index}`, expires_at, requirement } };
    const fields = { capability: "files.read", rule_index: 0, record, ...approval };
    return this.add("decision", fields, "agent:bot") as EntryOf<"decision">;
  }

  step(type: Entry["type"], { approval, record }: EntryOf<"decision">, fields: object = {}, actor = "agent:bot") {
    const about = { approval_id: approval!.id, decision_id: record.decision_id, intention_hash: record.inputs_digest };
    return this.add(type, { ...about, ...fields }, actor);
  }

  vote(decision: EntryOf<"decision">, name: string, fields: object = {}) {
    return this.step("vote", decision, { verdict: "approve", groups: [], ...fields }, `user:${name}@example.com`);
  }

  consume(decision: EntryOf<"decision">, fields: object = {}) {
    return this.step("approval_consumed", decision, { ...this.policy, ...fields });
  }

  /** The whole log, or the entries at `indexes`. */
  contents(indexes?: number[], texts = this.entries.map(canonicalJson)): BundleContents {
    const { tree, completed } = extendTree(EMPTY_TREE, texts.map(leafHash));
    const head = { size: tree.size, root: rootOf(tree.frontier) };
    const lines = (indexes ?? [...texts.keys()]).map((index) => ({ index, text: texts[index] }));
    const stored = this.texts;
    return {
      head,
      filter: indexes ? { type: "chosen" } : null,
      checkpoint: signCheckpoint(head, this.signer),
      signer: this.signer,
      rotations: this.rotations,
      exportedAt: new Date(this.now).toISOString(),
      exportedBy: "operator",
      async *pages() {
        for (let at = 0; at < lines.length; at += 3) yield lines.slice(at, at + 3);
      },
      prove: async (page) =>
        page.map(({ index }) =>
          assembleProof(planInclusion(index, head.size), (node) => completed[completionPosition(node)]),
        ),
      policy: async (version) => policyDocument(version),
      async *intentions(page) {
        for (const line of page) yield { ...line, entry: entryOf(line), attachment: stored.get(line.index) ?? null };
      },
    };
  }
}

/** Seven entries: a policy, a reviewer, an allowed call, and an approval that is granted and used. */
export function sampleLog(): MemoryLog {
  const log = new MemoryLog();
  log.publish();
  log.reviewer("ana");
  log.decide();
  const request = log.decide({});
  log.vote(request, "ana");
  log.consume(request);
  return log;
}

export async function filesOf(contents: BundleContents): Promise<Files> {
  const files: Files = new Map();
  for await (const { path, text } of bundlePieces(contents)) {
    files.set(path, Buffer.concat([files.get(path) ?? Buffer.of(), Buffer.from(text)]));
  }
  return files;
}

export function sourceOf(files: Files, chunkSize = 997): BundleSource {
  return {
    paths: [...files.keys()],
    async *read(path) {
      const bytes = files.get(path)!;
      for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize);
    },
  };
}
