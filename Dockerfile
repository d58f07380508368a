# The grader for staff on macOS or Windows; see docs/install.md.
# The image holds the solutions: never push it to a public registry.
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends libseccomp2 \
    && rm -rf /var/lib/apt/lists/*

COPY requirements/grader.txt /root/grader/requirements/grader.txt
RUN pip install --no-cache-dir --requirement /root/grader/requirements/grader.txt

# Where the kernel lacks Landlock, file permissions keep the package from student code.
COPY . /root/grader
RUN pip install --no-cache-dir --no-deps /root/grader \
    && rm -rf /root/grader \
    && chmod 700 /root /usr/local/lib/python3.11/site-packages/autograder \
    && chmod o-w /tmp /var/tmp /run/lock

# Otherwise each new container would build them again.
RUN autograder environment build && rm -rf /root/.local /root/.cache

# A folder mounted from the host may ignore permissions, so it goes under the closed /root.
WORKDIR /root/course
ENV AUTOGRADER_HOME=/root/course/.autograder
ENTRYPOINT ["autograder"]
CMD ["--help"]
