// The least that any durable service on this stack must do: take a request over node:http, commit its bytes in one
// row per group, and answer as many bytes as a decision does. It parses, evaluates, hashes, signs and indexes nothing.
import { createServer, type ServerResponse } from "node:http";
import pg from "pg";

const ANSWER = JSON.stringify({ padding: " ".repeat(850) });
const MAX_GROUP = 32;

const database = new pg.Client(process.env.DATABASE_URL);
await database.connect();
await database.query("CREATE TABLE requests (bodies bytea); ALTER TABLE requests ALTER bodies SET STORAGE EXTERNAL");

const waiting: { body: Buffer; response: ServerResponse }[] = [];
let isWriting = false;

async function writeUntilIdle(): Promise<void> {
  isWriting = true;
  while (waiting.length > 0) {
    const group = waiting.splice(0, MAX_GROUP);
    const values = [Buffer.concat(group.map(({ body }) => body))];
    await database.query({ name: "append", text: "INSERT INTO requests VALUES ($1)", values });
    setImmediate(() => group.forEach(({ response }) => response.end(ANSWER)));
  }
  isWriting = false;
}

createServer((request, response) => {
  const chunks: Buffer[] = [];
  request.on("data", (chunk: Buffer) => chunks.push(chunk));
  request.on("end", () => {
    waiting.push({ body: Buffer.concat(chunks), response });
    if (!isWriting) void writeUntilIdle();
  });
}).listen(Number(process.argv[2]), "127.0.0.1");
