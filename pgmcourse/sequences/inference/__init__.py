"""Sums, maxima and draws on a chain (lecture 20). The HMM, the MEMM and the CRF all use these."""
