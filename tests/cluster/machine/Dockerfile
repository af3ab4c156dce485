# What other clusters pull from public registries, made here from packaged programs.
FROM scratch AS pause
COPY busybox /sleep
ENTRYPOINT ["/sleep", "infinity"]

FROM scratch AS argoexec
COPY argoexec /bin/
COPY mime.types /etc/
ENV PATH=/bin
ENTRYPOINT ["argoexec"]

FROM scratch AS python
ADD debian.tar /
ENV PATH=/usr/local/bin:/usr/bin:/bin

FROM python AS golang
ADD go.tar /usr/local/go/
ENV PATH=/usr/local/go/bin:$PATH
