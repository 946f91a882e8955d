"""The keys of deployment files that sound like secrets, but are no secret of production."""

from prodgate.model import KeyPath


def is_only_a_name(key: KeyPath) -> bool:
    """Whether the value at a key names a secret, or is the login of a throwaway service."""
    match key:
        case ("services", _, "secrets", *_):  # Compose: the secrets that a service mounts
            return True
        case ("secrets", _, "file" | "environment" | "name"):  # Compose: where a secret is kept
            return True
        case (*_, "secretKeyRef" | "secretRef" | "configMapKeyRef", _):  # Kubernetes
            return True
        case ("jobs", _, "services", _, "env", _):  # GitHub: a container that ends with its job
            return True
    return False
