vyre_add_compiler_library(VyreTransforms
  SOURCES
    DeferBranches.cpp Distribute.cpp ExpandCollectives.cpp GatherPushes.cpp
    GatherPushesCpu.cpp GatherPushesGpu.cpp InlineCalls.cpp
    InlineRegions.cpp InsertChecks.cpp Lookahead.cpp LowerRequirements.cpp
    LowerUpdates.cpp MarkInvariant.cpp NarrowLoops.cpp PollFaults.cpp
    PrivatizeBitsets.cpp PrivatizeReductions.cpp RemoveBarriers.cpp
    RemoveBoundsChecks.cpp ResolveTarget.cpp Schedule.cpp ScheduleCpu.cpp
    ScheduleGpu.cpp SplitGiantRows.cpp Stages.cpp Support.cpp VerifySupport.cpp
    VerifyUniformity.cpp WarnRaces.cpp WeakenAtomics.cpp
  LIBRARIES VyreAnalysis VyreBuilder)
# Each pass is small beside the headers that it needs.
target_precompile_headers(VyreTransforms PRIVATE Support.h)
