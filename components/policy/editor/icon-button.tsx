import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button, type ButtonProps } from "@/components/ui/button";

export function IconButton({
  icon: Icon,
  label,
  className,
  ...props
}: { icon: LucideIcon; label: string } & ButtonProps): ReactNode {
  return (
    <Button
      variant="ghost"
      size="small"
      aria-label={label}
      title={label}
      className={clsx("aspect-square px-0!", className)}
      {...props}
    >
      <Icon />
    </Button>
  );
}
