<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, or whoever imports it would get our versions of JUnit, Jedis and Storm too. -->
  <groupId>io.stormtune</groupId>
  <artifactId>stormtune-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <description>Keeps the blocks that a project uses at one version</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.stormtune</groupId>
        <artifactId>stormtune-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.stormtune</groupId>
        <artifactId>stormtune-redis-sink</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.stormtune</groupId>
        <artifactId>stormtune-grouping</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.stormtune</groupId>
        <artifactId>stormtune-metrics</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <!-- "mvn spotless:apply" needs every module to know the plugin. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
