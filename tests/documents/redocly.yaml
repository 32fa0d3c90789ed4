extends: [recommended-strict]
rules:
  # A spec has no licence, and a tag is only a name.
  info-license: off
  info-license-strict: off
  tag-description: off
