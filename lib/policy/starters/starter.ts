/** A catalog file and a policy file, as text, that work together. */
export type Starter = { id: string; title: string; description: string; catalog: string; policy: string };
