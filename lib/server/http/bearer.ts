import type { IncomingMessage } from "node:http";

const BEARER = /^Bearer +(\S+)$/i;

export function bearerOf({ headers }: IncomingMessage): string | undefined {
  return BEARER.exec(headers.authorization ?? "")?.[1];
}
