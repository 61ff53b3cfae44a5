FROM node:26-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
COPY bin/require-node.mjs bin/
COPY scripts/ready.mjs scripts/
RUN node scripts/ready.mjs dependencies
COPY . .
# The image holds the same files as the package, with the dependencies that the lock file pins.
RUN npm pack --silent && tar -xzf countersign-*.tgz && cp package-lock.json package/
# A clone made under a strict umask would leave them unreadable to the user who runs the server.
RUN chmod -R a+rX package
# The optional ones are compilers and tools that a running server never loads.
RUN cd package && npm ci --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund

FROM node:26-slim
COPY --from=build /source/package /opt/countersign
RUN ln -s /opt/countersign/bin/countersign.mjs /usr/local/bin/countersign && install -d -o node -g node -m 700 /data /state
USER node
ENV COUNTERSIGN_DATA_DIR=/data COUNTERSIGN_STATE_DIR=/state
# The key file lives here. Without it, the log cannot be continued or its texts read.
VOLUME /data
# The second checkpoint, which shows a rollback of /data. Never restore this volume from a snapshot.
VOLUME /state
EXPOSE 3000
HEALTHCHECK --interval=10s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:3000/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
CMD ["countersign", "serve", "--host", "0.0.0.0"]
