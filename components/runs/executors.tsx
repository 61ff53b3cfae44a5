import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Select, TextField } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { RevisionField } from "@/components/ui/revision-field";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import type { Action } from "@/lib/contracts/action";
import type { ExecutorView } from "@/lib/contracts/loop-settings";

interface AddExecutorProps {
  namespaces: readonly string[];
  executors: readonly ExecutorView[];
  add: Action<FormData>;
}

export function AddExecutor({ namespaces, executors, add }: AddExecutorProps): ReactNode {
  // The namespace is not chosen yet, so the form carries the revision of each.
  const revisions = new URLSearchParams(executors.map(({ namespace, revision }) => [namespace, revision]));
  return (
    <FormDialog
      trigger={{
        variant: "primary",
        children: (
          <>
            <Plus />
            Add executor
          </>
        ),
      }}
      title="Add an executor"
      description="It receives the real values of every permitted call, and replaces any that the namespace has."
      submitLabel="Add"
      action={add}
    >
      <RevisionField revision={revisions.toString()} />
      <TextField label="Namespace" name="namespace" list="namespaces" mono required autoComplete="off" />
      <datalist id="namespaces">
        {namespaces.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <Select label="Kind" name="kind">
        <option value="http">HTTP: a POST with the call and its grant</option>
        <option value="mcp">MCP server</option>
      </Select>
      <TextField
        label="Address"
        name="url"
        type="url"
        mono
        required
        autoComplete="off"
        placeholder="https://tools.example.com/run"
        hint="It may hold a secret. A second admin sees all of it to approve it; after that, only its host is shown."
      />
    </FormDialog>
  );
}

interface ExecutorTableProps {
  executors: readonly ExecutorView[];
  remove: Action<FormData>;
}

export function ExecutorTable({ executors, remove }: ExecutorTableProps): ReactNode {
  return (
    <Table
      label="Executors"
      head={
        <>
          <Th>Namespace</Th>
          <Th className="max-sm:hidden">Address</Th>
          <Th className="max-sm:hidden">Tools</Th>
          <Th>
            <span className="sr-only">Actions</span>
          </Th>
        </>
      }
    >
      {executors.map(({ namespace, kind, origin, capabilities, revision }) => {
        const address = (
          <>
            <Badge>{kind.toUpperCase()}</Badge> <code className="text-code wrap-anywhere text-muted">{origin}</code>
          </>
        );
        const tools =
          capabilities > 0 ? `${capabilities} in the catalog` : <Badge tone="caution">None in the catalog</Badge>;
        return (
          <Tr key={namespace}>
            <Td>
              <code className="text-code font-medium wrap-anywhere">{namespace}</code>
              <p className="sm:hidden">{address}</p>
              <p className="mt-1 sm:hidden">{tools}</p>
            </Td>
            <Td className="max-sm:hidden">{address}</Td>
            <Td className="max-sm:hidden">{tools}</Td>
            <Td className="text-right">
              <FormDialog
                trigger={{ size: "small", variant: "danger", children: "Remove", "aria-label": `Remove ${namespace}` }}
                title={`Remove the executor of ${namespace}?`}
                description="Runs can no longer call this namespace’s tools."
                submitLabel="Remove"
                destructive
                action={remove}
                values={{ namespace }}
              >
                <RevisionField revision={revision} />
              </FormDialog>
            </Td>
          </Tr>
        );
      })}
    </Table>
  );
}
