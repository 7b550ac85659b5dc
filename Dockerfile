# Untried: this file has never been built, for want of a container engine.
#
#   docker build --build-arg VERSION=v1.2.0 -t unavez .
#   docker run -p 127.0.0.1:8080:8080 -v unavez:/data unavez
#
# The volume holds the database and the master key. Without it, both die with the container.

FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -ldflags "-s -w -X main.release=$VERSION" -o /out/unavez ./cmd/unavez \
    && mkdir /out/data

# This base has the root certificates that HTTPS needs, and no shell.
FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/unavez /usr/local/bin/unavez
COPY --from=build --chown=nonroot:nonroot /out/data /data
ENV UNAVEZ_LISTEN=0.0.0.0:8080 UNAVEZ_DATA=/data/unavez
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/unavez"]
CMD ["serve"]
