export { finishSsoSignIn as GET } from "@/lib/server/auth/next-auth";
