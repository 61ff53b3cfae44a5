import type { BundleSource } from "@/lib/evidence/bundle/source";

/** Files by their path below the folder that was chosen, if one was. */
export interface Chosen {
  name: string;
  files: ReadonlyMap<string, Blob>;
}

function chosenOf(found: [path: string, file: File][]): Chosen {
  const tops = new Set(found.map(([path]) => path.split("/")[0]!));
  const isFolder = tops.size === 1 && found.every(([path]) => path.includes("/"));
  return {
    name: [...tops].slice(0, 4).join(", ") + (tops.size > 4 ? ", …" : ""),
    files: new Map(found.map(([path, file]) => [isFolder ? path.slice(path.indexOf("/") + 1) : path, file])),
  };
}

export function chosenInInput(files: FileList): Chosen {
  return chosenOf([...files].map((file) => [file.webkitRelativePath || file.name, file]));
}

async function filesUnder(entry: FileSystemEntry): Promise<[string, File][]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: [string, File][] = [];
  // A folder is listed a hundred or so at a time.
  for (;;) {
    const children = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (children.length === 0) return found;
    for (const child of children) found.push(...(await filesUnder(child)));
  }
}

export async function chosenInDrop({ items, files }: DataTransfer): Promise<Chosen> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return chosenInInput(files);
  return chosenOf((await Promise.all(entries.map(filesUnder))).flat());
}

const CHUNK_BYTES = 256 * 1024;

async function* chunksOf(file: Blob): AsyncGenerator<Uint8Array> {
  for (let offset = 0; offset < file.size; offset += CHUNK_BYTES) {
    yield new Uint8Array(await file.slice(offset, offset + CHUNK_BYTES).arrayBuffer());
  }
}

export function sourceOfFiles(files: Chosen["files"]): BundleSource {
  return { paths: [...files.keys()], read: (path) => chunksOf(files.get(path)!) };
}
