export function download(format: "json" | "yaml", { name, text }: { name: string; text: string }): Response {
  return new Response(text, {
    headers: {
      "Content-Type": `application/${format}; charset=utf-8`,
      "Content-Disposition": `attachment; filename="${name.replace(/[^\w.-]/g, "_")}"`,
      "Cache-Control": "no-store",
    },
  });
}
