import { closeChange } from "@/lib/server/services/changes/close-change";
import { readChange } from "@/lib/server/services/changes/read-change";
import { publishPolicy } from "@/lib/server/services/policy/publish-policy";
import { startInstance } from "./instance";

export const file = (text, name = "file.yml") => ({ name, text });

export const codeOf = (promise) =>
  promise.then(
    () => "ok",
    (error) => error.code ?? error,
  );

export const ALLOW_WIPE = "rules: [{ id: wipes, match: { capability: fw.wipe }, effect: allow }]";

/** An instance with the sample rules, an agent, and the admins `ada` and `bo`, whom the operator added. */
export async function startGoverned() {
  const instance = await startInstance();
  const { gate } = instance;
  const [ada, bo] = await Promise.all(["ada", "bo"].map((name) => instance.addUser(`${name}@example.com`, ["admin"])));
  const agent = await instance.addAgent();
  const read = (id, viewer = ada) => readChange(gate, viewer, { id });
  return {
    ...instance,
    ada,
    bo,
    read,
    decide: async (capability, args = {}) => (await agent.decide({ capability, args })).body,
    propose: async (by, text, terms = {}) => (await publishPolicy(gate, by, { file: file(text), ...terms })).changeId,
    close: async (by, id, verdict = "approved", more = {}) =>
      closeChange(gate, by, { id, verdict, digest: (await read(id)).digest, ...more }),
    /** The entries logged while `work` runs. */
    async logged(work) {
      const { head } = await gate.log.view();
      await work();
      return (await instance.entries()).slice(head.size);
    },
  };
}
