apiVersion: v2
name: boostyard
description: Training as a service for gradient-boosted trees
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.27.0-0"
