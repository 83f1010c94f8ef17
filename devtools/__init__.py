"""Not shipped: generators of synthetic demonstrations, and builders of what is shipped."""
