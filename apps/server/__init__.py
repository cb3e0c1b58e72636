"""What a server needs for devices with the identity service. See docs/services/identity.md."""
