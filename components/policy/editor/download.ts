import { saveFile } from "@/components/ui/save-file";

export function downloadPolicy(source: string): void {
  saveFile("policy.yml", "application/yaml", source);
}
