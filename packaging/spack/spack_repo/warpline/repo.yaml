repo:
  namespace: warpline
  api: v2.0
