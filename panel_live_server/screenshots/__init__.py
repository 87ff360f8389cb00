"""Pictures of live pages, taken when the facts say that they are ready."""
