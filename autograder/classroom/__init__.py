"""From a class's uploads to its gradebook."""
