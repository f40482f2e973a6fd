apiVersion: v2
name: widgets
description: A controller and a hook Job, written the untidy way that real charts are
version: 0.1.0
