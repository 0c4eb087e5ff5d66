# An image in which OpenGL programs run on lanepipe, with no GPU and no display.
#   scripts/package deb
#   docker build --tag lanepipe --file examples/docker/Dockerfile build/packages
#   docker run lanepipe --info
FROM debian:12-slim
COPY lanepipe_*_amd64.deb /tmp/
RUN apt-get update \
 && apt-get install --yes --no-install-recommends /tmp/lanepipe_*_amd64.deb libegl1 libgl1 libgles2 libopengl0 \
 && rm -rf /var/lib/apt/lists/* /tmp/lanepipe_*_amd64.deb
ENTRYPOINT ["lanepipe-run"]
