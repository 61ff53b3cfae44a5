"use client";

import { useState, type ReactNode } from "react";
import { DrawnInParts, Remainder } from "@/components/intention/allowance";
import { Card } from "@/components/ui/card";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { MASK } from "@/lib/approval/secrets";
import type { RunToken } from "@/lib/contracts/runs";
import { isSecretToken } from "./comparison";
import { Parts } from "./parts";
import { RevealButton } from "./side-by-side";

interface TokenCardProps {
  /** The first of the `total`. */
  tokens: readonly RunToken[];
  total: number;
  whole: ReactNode;
}

export function TokenCard({ tokens, total, whole }: TokenCardProps): ReactNode {
  const [shown, setShown] = useState(20);
  const [isRevealed, setRevealed] = useState(false);
  const listed = tokens.slice(0, shown);
  const hasValues = listed.some(({ value }) => value !== null);
  if (total === 0) return null;
  return (
    <Card
      flush
      title="Tokens"
      description={`${total.toLocaleString("en")} issued. The model is also told each address’s scope`}
      actions={
        hasValues &&
        listed.some(({ token }) => isSecretToken(token)) && (
          <RevealButton isRevealed={isRevealed} setRevealed={setRevealed} />
        )
      }
    >
      <DrawnInParts value>
        <Table
          label="Tokens"
          head={
            <>
              <Th className="sm:w-48">Token</Th>
              {hasValues && <Th>Real value</Th>}
              <Th className="sm:w-32">Scope</Th>
            </>
          }
        >
          {listed.map(({ token, value, scope }) => (
            <Tr key={token}>
              <Td className="**:wrap-normal">
                <Parts parts={[{ text: token, token }]} />
              </Td>
              {hasValues && (
                <Td className="font-mono text-code">
                  <Parts
                    parts={[{ text: String(value ?? ""), ...(isSecretToken(token) && { masked: MASK }) }]}
                    isRevealed={isRevealed}
                  />
                </Td>
              )}
              <Td className="text-muted">{scope?.replace("_", "-")}</Td>
            </Tr>
          ))}
        </Table>
      </DrawnInParts>
      {listed.length < total && (
        <div className="border-t px-4 py-1.5 text-xs text-muted">
          {listed.length < tokens.length ? (
            <Remainder count={total - shown} unit="tokens" onShow={() => setShown(shown * 5)} />
          ) : (
            <p className="py-1.5">{whole}</p>
          )}
        </div>
      )}
    </Card>
  );
}
