vyre_add_unittest(IoTests SOURCES NpyTest.cpp OutputFileTest.cpp TableTest.cpp LIBRARIES VyreIo)
