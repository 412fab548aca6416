"""The measures of the NTCIR-4 summarization task, and the experiments of its system F0301."""
