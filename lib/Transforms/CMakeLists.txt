vyre_add_compiler_library(VyreTransforms
  SOURCES
    DeferBranches.cpp Distribute.cpp ExpandSubgroups.cpp GatherPushes.cpp
    GatherPushesCpu.cpp GatherPushesGpu.cpp GridBarrier.cpp InlineCalls.cpp
    InlineRegions.cpp InsertChecks.cpp Lookahead.cpp LowerRequirements.cpp
    LowerUpdates.cpp MarkInvariant.cpp MergeBarriers.cpp NarrowLoops.cpp
    Normalize.cpp PollFaults.cpp PrivatizeBitsets.cpp PrivatizeReductions.cpp
    RemoveBarriers.cpp RemoveBoundsChecks.cpp ResolveTarget.cpp Schedule.cpp
    ScheduleCpu.cpp ScheduleGpu.cpp Sequential.cpp SerializeItems.cpp Simplify.cpp
    SplitGiantRows.cpp Stages.cpp Support.cpp VerifySupport.cpp
    VerifyUniformity.cpp WarnRaces.cpp WeakenAtomics.cpp WidenIntegers.cpp
  LIBRARIES VyreAnalysis VyreBuilder)
