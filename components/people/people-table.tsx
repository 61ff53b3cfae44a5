import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { Person } from "@/lib/contracts/people";
import { hasWaitingClaim, type PeopleContext, PersonActions } from "./person-actions";
import { Tags } from "./tags";

export function PeopleTable({ people, context }: { people: Person[]; context: PeopleContext }): ReactNode {
  return (
    <Table
      label="People"
      head={
        <>
          <Th>Person</Th>
          <Th className="max-md:hidden">Roles</Th>
          <Th className="max-md:hidden">Groups</Th>
          <Th className="max-xl:hidden">Last sign-in</Th>
          <Th className="max-sm:w-35">
            <span className="sr-only">Actions</span>
          </Th>
        </>
      }
    >
      {people.map((person) => (
        <Tr key={person.email}>
          <Td>
            <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
              <span className="font-medium wrap-anywhere">{person.email}</span>
              {person.email === context.viewer && <Badge>You</Badge>}
              {person.sso && <Badge tone="info">Single sign-on</Badge>}
              {person.sso?.accessSource === "console" && context.mapsRoles && <Badge>Roles assigned here</Badge>}
              {person.status === "unconfirmed" && <Badge tone="caution">Not confirmed</Badge>}
              {hasWaitingClaim(person) && <Badge tone="caution">Admin claim differs</Badge>}
              {person.link && (
                <Badge tone="caution">{person.link.isExpired ? "Link expired" : "Link not used yet"}</Badge>
              )}
              {person.status === "disabled" && <Badge tone="caution">Disabled</Badge>}
              {person.status === "tampered" && <Badge tone="danger">Refused: edited in the database</Badge>}
            </div>
            <p className="text-xs wrap-anywhere text-muted md:hidden">
              {[...person.roles, ...person.groups].join(", ")}
            </p>
          </Td>
          <Td className="min-w-28 max-md:hidden">
            <Tags names={person.roles} tone="accent" />
          </Td>
          <Td className="min-w-32 max-md:hidden">
            <Tags names={person.groups} />
          </Td>
          <Td className="text-code text-muted max-xl:hidden">
            {person.lastSignInAt ? <Time at={person.lastSignInAt} /> : "Never"}
          </Td>
          <Td>{person.status !== "tampered" && <PersonActions person={person} context={context} />}</Td>
        </Tr>
      ))}
    </Table>
  );
}
