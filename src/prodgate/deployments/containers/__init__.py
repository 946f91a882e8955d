"""Images, and the Compose services and Kubernetes objects that start them."""
