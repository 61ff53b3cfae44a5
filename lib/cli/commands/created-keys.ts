import { email as emailAddress } from "@/lib/contracts/identifiers";
import { operate } from "../operator";

/** Prints the working keys that the disabled person `email` created, each with the command that rotates it. */
export async function printCreatedKeys(email: string): Promise<void> {
  const address = emailAddress.parse(email);
  const keys = (await operate("listKeysOfDisabledPeople", undefined)).filter(({ createdBy }) => createdBy === address);
  if (keys.length > 0) console.log(`${address} created these agent keys, which still work:`);
  for (const { id, agent } of keys) {
    console.log(`  cs_${id}_… of ${agent}. Replace it with: countersign agent rotate ${agent} --overlap 0s`);
  }
}
