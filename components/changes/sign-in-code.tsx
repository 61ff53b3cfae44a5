import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code-block";
import { Notice } from "@/components/ui/notice";
import type { ChangeDetail } from "@/lib/contracts/changes";

export function SignInCode({ change: { signInCode, email } }: { change: ChangeDetail }): ReactNode {
  if (!signInCode) return null;
  const { holder, code } = signInCode;
  return (
    <Notice tone="caution" icon={KeyRound} title={`${email} needs a code from ${code ? "you" : holder}`}>
      <div className="flex flex-col gap-2">
        <p>
          They enter it when they open their link. If they have a password already, they type the code directly after it
          to sign in, then choose a new one under Account.
          {code && " Give it to them yourself, not through another admin: whoever has both parts has the account."}
        </p>
        {code && <CodeBlock text={code} label="code" testId="sign-in-code" />}
      </div>
    </Notice>
  );
}
