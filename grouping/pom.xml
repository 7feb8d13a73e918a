<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.stormtune</groupId>
    <artifactId>stormtune-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>stormtune-grouping</artifactId>
  <description>A skew-aware grouping and two-stage aggregation</description>

  <dependencies>
    <dependency>
      <groupId>io.stormtune</groupId>
      <artifactId>stormtune-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.stormtune</groupId>
      <artifactId>stormtune-testbed</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
