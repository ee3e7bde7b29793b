"""The kiln book of a shared pottery studio."""
