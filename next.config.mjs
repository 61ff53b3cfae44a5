/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  // Otherwise Next guesses from lock files in the folders above, and warns.
  outputFileTracingRoot: import.meta.dirname,
  // Browsers ask for this whenever a page has not named its icon yet.
  rewrites: async () => [{ source: "/favicon.ico", destination: "/icon.svg" }],
  serverExternalPackages: ["@electric-sql/pglite", "nodemailer", "pg", "pino"],
  // `npm test` checks types once; a first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
  // The default of 1 MB is too little for a policy of 50,000 rules.
  experimental: { serverActions: { bodySizeLimit: "32mb" }, authInterrupts: true },
};

export default config;
