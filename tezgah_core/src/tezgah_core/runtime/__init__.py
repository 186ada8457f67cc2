"""From a host's hook to an answer: plugins, dispatch and the resident worker."""
