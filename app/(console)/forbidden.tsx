export { Forbidden as default } from "@/components/shell/dead-ends";
